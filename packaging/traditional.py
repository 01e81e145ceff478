"""Derive each Traditional Chinese file in resources/ from the Simplified one beside it.

With no arguments it derives them all; or name the zh_CN files that you have changed.
"""

import re
import sys
from functools import cache
from pathlib import Path

from opencc import OpenCC

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
# OpenCC converts the characters, and this table the words. The longest match wins.
TERMS = """
    数据集:資料集 数据:資料 算法:演算法 演算法:演算法 参数:參數 函数:函數 变量:變數
    常数:常數 常量:常數 个:個 尝:嚐 尝试:嘗試 监督学习:監督式學習 无监督学习:非監督式學習
    自变量:自變數 因变量:應變數 对数几率回归:邏輯斯迴歸 对率回归:邏輯斯迴歸 逻辑回归:邏輯斯迴歸
    对数几率函数:邏輯斯函數 对率函数:邏輯斯函數 对率损失:邏輯斯損失 对率:邏輯斯 几率:勝算 回归:迴歸
    联系函数:連結函數 概率:機率 方差:變異數 协方差:共變異數 平方差:平方差 均方误差:均方誤差
    支持向量:支持向量 松弛:鬆弛 迭代:迭代 对象:對象 类型:類型 正态:常態
    极大似然:最大概似 最大似然:最大概似 似然:概似 最小二乘:最小平方 岭回归:脊迴歸 过拟合:過度擬合
    欠拟合:擬合不足 噪声:雜訊 聚类:分群 簇:群 阈值:門檻值 优化:最佳化 最优化:最佳化 最优:最佳
    假设检验:假設檢定 检验:檢定 置信:信賴 采样:抽樣 概率分布:機率分布 分布:分布 标量:純量
    全局:全域 局部:局部 正则化:正則化 归一化:正規化 神经网络:神經網路 朴素贝叶斯:單純貝氏
    贝叶斯:貝氏
    主成分:主成分 带宽:帶寬 权重:權重 参数化:參數化 集成:集成 映射:映射 扩展:擴展 程序:程式
    通过:通過 项目:項目 循环:循環 复制:複製 交互:互動 质量:品質 水平线:水平線
    显著性水平:顯著水準 点击:點選 鼠标:滑鼠 窗口:視窗 菜单:選單
    文件:檔案 文件夹:資料夾 默认:預設
    单击:按一下 双击:按兩下 右键单击:按右鍵 拖动:拖曳 滑块:滑桿 控制点:控制點
    出租车:計程車 堵车:塞車 计算机:電腦 撤销:復原 保存:儲存 打开:開啟 运行:執行 数字:數字
    声称:聲稱 声明:聲明 连接:連接 图像:圖像 分辨:分辨 指针:指標 只:只 一只:一隻 两只:兩隻
    行:列 列:欄 进行:進行 执行:執行 平行:平行 不行:不行 才行:才行 就行:就行 也行:也行 可行:可行
    行为:行為 行动:行動 自行:自行 并行:平行 流行:流行 银行:銀行 旅行:旅行 行走:行走 行程:行程
    行列式:行列式 命令行:命令列 换行:換行 逐行:逐行 行得通:行得通 行不通:行不通 发行:發行 行驶:行駛
    列表:清單 列出:列出 列举:列舉 列入:列入 列为:列為 列在:列在 排列:排列 序列:序列 系列:系列
    数列:數列 下列:下列 并列:並列 罗列:羅列 阵列:陣列 队列:佇列 列联表:列聯表 列向量:行向量
    精度:準確率 数值精度:數值精度 激活函数:激勵函數 岭惩罚:脊懲罰 感知机:感知器 隐层:隱藏層
    结点:節點 坐标:座標 泊松:卜瓦松 基尼:吉尼 功效:檢定力 序值:名次 缺失值:遺漏值
    单元格:儲存格 工作簿:活頁簿 电子表格:試算表 分隔符:分隔符號 制表符:定位字元 文本:文字
    升序排列:遞增排序 降序排列:遞減排序 "另存为":"另存新檔" 另存为…:另存新檔…
    另存为:另存為 只读的:唯讀的 权限:權限 丢失:遺失
    控件:控制項 全屏:全螢幕 快捷键:快速鍵 许可证:授權條款 联网:連網 发布:發布 进程:處理程序
    代码块:程式碼區塊 查看:查看 当前:目前 当前面:當前面 "帮助":"說明" "应用":"套用" "覆盖":"覆寫"
    范数:範數 有序值:有序值
    这只碗:這個碗 里:裡 公里:公里 看表:看表 几乎:幾乎 厘米:公分 舍入:捨入
    “米”:「公尺」 "米":"公尺" 以米为:以公尺為 还是米:還是公尺
    “应用”:「套用」 平方米:平方公尺 甘油三酯:三酸甘油酯
    信息:資訊 搜索:搜尋 性能:效能 添加:新增 设置:設定 代码:程式碼 源代码:原始碼 加载:載入 嵌套:巢狀
    软件:軟體 导出:匯出 推导出:推導出 条件导出:條件導出 粘贴:貼上 光标:游標 视图:檢視 内存:記憶體
    脚本:指令碼 不支持:不支援 同样支持:同樣支援 最多支持:最多支援 字符:字元 链接:連結 布尔值:布林值
    数组文件:陣列檔案 复选框:核取方塊 通配符:萬用字元 屏幕:螢幕 氨酸:胺酸 文档:文件 全角:全形
    设备:裝置 批量:批次 缩进:縮排 打印:印出 重命名:重新命名 矢量:向量 用户:使用者 存储:儲存
    二进制:二進位 磁盘:磁碟 字体:字型 界面:介面 剪贴板:剪貼簿 查找:尋找
    筛查:篩檢 当且仅当:若且唯若 软件包:套件 随机数:亂數 无偏:不偏 向下取整:無條件捨去 重置:重設
    欠采样:欠採樣 过采样:過採樣 纠错输出码:錯誤更正輸出碼 为总体的:為母體的
    乘子:乘數 添加乘子:加上乘數 原问题:原始問題 约束:限制式 受约束:受限制 无约束:無限制 求导:微分
    求导数:求導數 合页:鉸鏈 尽量:盡量 滚动:捲動 反例:負例
    均值点:平均點 链式法则:連鎖律 参照水平:參考組 台阶:階梯 粉色:粉紅色 竖线:垂直線 条形:長條
    刹车:煞車 邮政编码:郵遞區號 门厅:玄關 增长:成長 得分:分數 平均用时:平均時間 的用时:的時間
    预测用时:預測時間 改变量:改變量 处处可导:處處可微 全局散度:總散布 二分类:二元分類
    多分类:多類別分類
    伪逆:虛擬反矩陣 矩阵求逆:求反矩陣 函数图像:函數圖形 图像呈:圖形呈 随机数字:隨機數字 橙色:橘色
    借助:借助 了解:了解 周围:周圍 并集:聯集 尽可能:盡可能 千克:公斤 菜谱:食譜 房产中介:房屋仲介
    房龄:屋齡 套房子:間房子 向上取整:無條件進位 联合界:聯集上界 肘部法则:手肘法 肘部图:手肘圖
    重新生成:重新產生 复杂:複雜 零分布:虛無分布 勾股定理:畢氏定理 计算器:計算機 后续检验:事後檢定
    临界值域:臨界差異 竖直:垂直 挨得:挨得 可行域:可行區域 实现代码:實作程式碼
    空集:空集合 空集合:空集合 真实水平:真實程度 折中:折衷 预处理:前處理 开销:運算成本 橙线:橘線
    程序生成:程式產生 把指针:把游標 纹丝不动:紋風不動 散布:散布 作出:做出
    推导:推導 一只是:一只是 一只碗:一個碗 后:後 账单:帳單 软粘:軟黏
    查准率:精確率 查全率:召回率 真正例:真陽性 假正例:偽陽性 真反例:真陰性 假反例:偽陰性 反类:負類
    均值:平均數 平均值:平均值 标记:標籤 散度:散布 分散度:分散度 线性无关:線性獨立 线性相关:線性相依
    异或:互斥或 海明:漢明 包外:袋外 调参:調整超參數 干得漂亮:做得好 平局:平手 打平:打成平手
    演示:示範 高亮的:藍色圈起來的 高亮:標示 原假设:虛無假設 零假设:虛無假設 备择假设:對立假設
    第一类错误:型一錯誤 第二类错误:型二錯誤 哑变量:虛擬變數 闭式解:封閉解 逆矩阵:反矩陣
    方程:方程式 方程组:方程組 单位阶跃:單位步階 阶跃:步階 散点图:散布圖 泄露:洩漏 离群点:離群值
    约束条件:限制條件 有放回:取後放回 有放回地:取後放回地 课后题:課後習題 本课小结:本課重點
    项目:專題 封存:封存 派生:衍生
    “:「 ”:」 ‘:『 ’:』
"""
OVERRIDES = dict(pair.split(":") for pair in TERMS.split()) | {"k 均值": "k 平均"}
_TERM = re.compile("(" + "|".join(sorted(OVERRIDES, key=len, reverse=True)) + ")")
_KEPT = {
    # Formulas, live numbers, and the keys under [words], which name a table's own words
    ".md": r'\$\$[^$]+\$\$|\$[^$\n]+\$|\[\[.*?\]\]|^"[^"\n]*" *=',
    # All but the translations, and their placeholders. A file's line is 行, unlike a table's row.
    ".po": r'^#.*|^msgid(?:_plural)? .*(?:\n".*)*|\{line\} 行|\{[^{}\n]*\}',
    # Comments, and the keys of symbols
    ".toml": r"^#.*|^'[^'\n]*' *=",
}


@cache
def _converter() -> OpenCC:
    return OpenCC("s2tw")  # its table of phrases is a programmer's, and would turn 函数 into 函式


def traditional(text: str) -> str:
    pieces = _TERM.split(text)
    return "".join(OVERRIDES[p] if k % 2 else _converter().convert(p) for k, p in enumerate(pieces))


def derived(source: Path) -> str:
    text = source.read_text(encoding="utf-8")
    pieces = re.split(f"({_KEPT[source.suffix]})", text, flags=re.MULTILINE)
    text = "".join(piece if k % 2 else traditional(piece) for k, piece in enumerate(pieces))
    if source.suffix == ".po":
        text = text.replace("Language: zh_CN", "Language: zh_TW")
        text = text.replace("in Simplified Chinese", "in Traditional Chinese", 1)
    return text


def sources() -> list[Path]:
    return sorted(path for path in RESOURCES.rglob("*zh_CN.*") if path.suffix in _KEPT)


def target(source: Path) -> Path:
    return source.with_name(source.name.replace("zh_CN", "zh_TW"))


if __name__ == "__main__":
    for source in [Path(name) for name in sys.argv[1:]] or sources():
        if "zh_CN" not in source.name or source.suffix not in _KEPT:
            sys.exit(f"{source} is not a zh_CN lesson, catalogue or glossary.")
        target(source).write_text(derived(source), encoding="utf-8", newline="\n")
